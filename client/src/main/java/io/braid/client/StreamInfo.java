package io.braid.client;

import java.util.List;

/** A stream that exists. */
public interface StreamInfo {
    String name();

    /** Differs from that of every other stream, also from a deleted one of the same name. */
    long id();

    /** With the cluster's defaults filled in. */
    StreamConfig config();

    /** Whether the stream has been ended. Its end positions are final once {@link Admin#sealStream} has returned. */
    boolean isSealed();

    /** The first lane of each streamlet, then the second of each, and so on. */
    List<StreamLane> lanes();
}
