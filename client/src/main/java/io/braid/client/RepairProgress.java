package io.braid.client;

/** How far the cluster has got with restoring missing copies. */
public interface RepairProgress {
    /** The sealed segments that have too few copies on nodes that are up. With 0 there is nothing to repair. */
    int segmentsLeft();

    /** The size of their missing copies. */
    long bytesLeft();

    /** What has been verified or copied since there last was nothing to repair. */
    long bytesDone();
}
