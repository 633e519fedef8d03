package dev.tidings.model;

import dev.tidings.engine.Simulation;
import java.nio.file.Path;

class MemoryModelTest extends ModelContract {
  @Override
  Cluster cluster(Simulation time, Path dataDir) {
    return new Cluster(time, "memory", dataDir, null);
  }

  @Override
  int quickSeeds() {
    return 20;
  }
}
