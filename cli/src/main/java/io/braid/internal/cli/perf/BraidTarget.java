package io.braid.internal.cli.perf;

import io.braid.client.Braid;
import io.braid.client.Security;
import io.braid.client.StreamInfo;
import io.braid.internal.cli.options.ServersOption;
import io.braid.internal.protocol.Limits;
import java.util.List;
import java.util.function.Consumer;

/**
 * Braid through its public client. Each producer and consumer gets a client of its own, with its own I/O thread and
 * connections, as separate applications would have.
 */
public final class BraidTarget implements LoadTarget {
    private final String servers;
    private final Security security;
    private final Braid braid;

    public BraidTarget(String servers) {
        this(servers, Security.none());
    }

    public BraidTarget(String servers, Security security) {
        this.servers = servers;
        this.security = security;
        braid = ServersOption.connect(servers, security);
    }

    @Override
    public int createStreams(Lanes lanes, Workload workload) {
        inRequests(lanes.streams(), names -> braid.admin().createStreams(names, workload.config()));
        return braid.admin().describeStream(lanes.stream(0)).config().replicas();
    }

    @Override
    public Sender sender(Lanes lanes, Workload workload, Completions completions) {
        return new BraidSender(ServersOption.connect(servers, security), lanes, workload, completions);
    }

    @Override
    public Receiver receiver(Lanes lanes, int firstLane, int endLane) {
        Braid client = ServersOption.connect(servers, security);
        try {
            return new BraidReceiver(client, lanes, firstLane, endLane);
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
    }

    /** Asks which of them exist, since creating them may have failed part of the way. */
    @Override
    public void deleteStreams(Lanes lanes) {
        List<String> existing = braid.admin().listStreams(lanes.prefix()).stream()
                .map(StreamInfo::name)
                .toList();
        inRequests(existing, braid.admin()::deleteStreams);
    }

    @Override
    public void close() {
        braid.close();
    }

    private static void inRequests(List<String> names, Consumer<List<String>> request) {
        for (int first = 0; first < names.size(); first += Limits.MAX_NAMES_PER_REQUEST) {
            request.accept(names.subList(first, Math.min(names.size(), first + Limits.MAX_NAMES_PER_REQUEST)));
        }
    }
}
