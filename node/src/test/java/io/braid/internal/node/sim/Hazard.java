package io.braid.internal.node.sim;

/** How far a run's faults may go, and so what may be asked of the cluster. */
enum Hazard {
    /** Processes and the network fail. Disks fill up, but keep what they have. */
    CRASHES,

    /** Also, one node's disk suffers everything. Every record has a copy on another, so none may be lost. */
    ONE_BAD_DISK,

    /** Also, every machine loses power. All streams have fsync durability, so no record may be lost. */
    POWER_LOSS,

    /** Every disk suffers everything. Records may be lost, but readers must be told, and no offset is used twice. */
    DISASTER;

    boolean harmsDiskOf(SimNode node, SimNode victim) {
        return this == DISASTER || ((this == ONE_BAD_DISK || this == POWER_LOSS) && node == victim);
    }

    boolean cutsPowerOf(SimNode node, SimNode victim) {
        return this == POWER_LOSS || harmsDiskOf(node, victim);
    }

    int fewestCopies() {
        return this == ONE_BAD_DISK || this == POWER_LOSS ? 2 : 1;
    }
}
