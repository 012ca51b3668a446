package io.braid.internal.broker.core;

import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.rpc.Endpoint;
import java.util.List;

/** The rest of the cluster, as one core reaches it. No endpoint of it replies before its call has returned. */
public interface Peers {
    Endpoint coordinator();

    /** A backup, for writes and fences. */
    Endpoint backup(int nodeId);

    /** The same backup by another connection, so that a long read never delays a write. */
    Endpoint backupReader(int nodeId);

    void learn(List<NodeAddress> nodes);

    /** The coordinator takes these nodes for dead. Calls that wait for one of them fail now. */
    void learnDown(int[] nodeIds);

    /** Only a hint: such a node may well answer. */
    boolean isDown(int nodeId);
}
