package dev.tidings.model;

import dev.tidings.engine.Simulation;
import java.nio.file.Path;

class EmbeddedModelTest extends ModelContract {
  @Override
  Cluster cluster(Simulation time, Path dataDir) {
    return new Cluster(time, "embedded", dataDir, null);
  }

  @Override
  int quickSeeds() {
    return 20;
  }
}
