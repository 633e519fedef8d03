package dev.tidings.bench.shop;

import dev.tidings.Notifier;
import dev.tidings.NotifierName;
import dev.tidings.bench.DbScheduler;
import dev.tidings.bench.Ledger;
import dev.tidings.bench.Work;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import javax.sql.DataSource;

/** Runs one round of one side, and answers with its rate. */
@WebServlet("/round")
public class RoundServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  @Inject
  @NotifierName("orders")
  Notifier notifier;

  @Resource ManagedThreadFactory threads;
  @Resource UserTransaction transaction;

  @Resource(lookup = "jdbc/shop")
  DataSource database;

  @Resource(lookup = "jdbc/shopXa")
  DataSource xaDatabase;

  @Resource(lookup = "jms/factory")
  ConnectionFactory factory;

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws ServletException {
    int count = Integer.parseInt(request.getParameter("count"));
    int setting = Integer.parseInt(request.getParameter("setting"));
    String side = request.getParameter("side");
    System.gc();
    try {
      double rate =
          switch (side) {
            case "tidings" -> tidings(count);
            case "db-scheduler" -> dbScheduler(DbScheduler.POLLINGS.get(setting), count);
            case "jms" -> jms(setting, count);
            case "inserts" -> inserts(count);
            default -> throw new IllegalArgumentException("No side " + side);
          };
      response.getWriter().print(rate);
    } catch (Exception e) {
      throw new ServletException(e);
    }
  }

  private double tidings(int count) throws Exception {
    Orders orders = orders(database, i -> notifier.send(Ledger.message(i)));
    return Receiver.LEDGER.rate(count, () -> orders.place(count));
  }

  private double dbScheduler(DbScheduler.Polling polling, int count) throws Exception {
    DbScheduler scheduler = new DbScheduler(database);
    Orders orders = orders(database, scheduler::schedule);
    return scheduler.rate(polling, count, () -> orders.place(count));
  }

  private double jms(int setting, int count) throws Exception {
    Queue queue;
    try (JMSContext context = factory.createContext()) {
      queue = context.createQueue("queue" + setting);
    }
    Orders orders =
        orders(
            xaDatabase,
            i -> {
              try (JMSContext context = factory.createContext()) {
                context
                    .createProducer()
                    .setDisableMessageID(true)
                    .setDisableMessageTimestamp(true)
                    .send(queue, Ledger.body(i));
              }
            });
    return Receiver.LEDGER.rate(count, () -> orders.place(count));
  }

  /** Nothing reads the second table, so no outbox can be faster. */
  private double inserts(int count) throws Exception {
    Orders orders =
        orders(
            database,
            i -> Orders.insert(database, "INSERT INTO outbox (body) VALUES (?)", Ledger.body(i)));
    return Work.rate(count, () -> orders.place(count));
  }

  private Orders orders(DataSource source, Work.Step notifying) throws Exception {
    Orders orders = new Orders(threads, transaction, source, notifying);
    orders.rollOneBack();
    return orders;
  }
}
