package io.braid.internal.backup;

import org.junit.jupiter.api.BeforeEach;

class BackupOnSimDiskTest extends BackupContract {
    @BeforeEach
    void start() {
        rig = new SimRig();
    }
}
