package dev.tidings.it.ledger;

import jakarta.ejb.Stateless;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Adds lines to files. */
@Stateless
public class Ledger {
  public void write(String file, String line) throws IOException, InterruptedException {
    Files.writeString(
        LedgerFiles.of(file), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    if (file.equals("sent") && LedgerFiles.isOn("slow")) {
      // So that a stop comes between the effect of a call and its return.
      Thread.sleep(300);
    }
  }
}
