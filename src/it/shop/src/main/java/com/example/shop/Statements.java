package com.example.shop;

import dev.tidings.Fed;
import dev.tidings.Message;
import dev.tidings.Notices;
import dev.tidings.Notifier;
import dev.tidings.NotifierName;
import dev.tidings.Person;
import dev.tidings.Priority;
import dev.tidings.Telling;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.Map;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** The monthly run, as plain mail or as a notice. */
@ApplicationScoped
public class Statements {
  private final Logger log = Logger.getLogger(Statements.class.getName());

  @Inject
  @NotifierName("statements")
  Notifier mail;

  @Inject Notices notices;

  public record Account(String id, String email, BigDecimal balance) {}

  public Fed mail(Stream<Account> accounts, YearMonth month) {
    Fed fed =
        mail.feed(
            accounts.map(
                account ->
                    Message.to(account.email())
                        .subject("Your statement")
                        .text("Your balance is " + account.balance())
                        .priority(Priority.BULK)
                        .key("statement/" + month + "/" + account.id())
                        .build()));

    fed.refusals().forEach(it -> log.warning("Account " + it.position() + ": " + it.cause()));
    return fed;
  }

  public Fed tell(Stream<Account> accounts, YearMonth month) {
    return notices.feed(
        accounts.map(
            account ->
                Telling.of("statement", Map.of("balance", account.balance()))
                    .key(month + "/" + account.id())
                    .to(Person.of(account.id()).at("statements", account.email()).build())));
  }
}
