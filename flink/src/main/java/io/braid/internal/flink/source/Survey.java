package io.braid.internal.flink.source;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.GroupInfo;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.admin.BraidAdmin;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.client.consumer.Addition;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.client.consumer.NamePatterns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The enumerator's questions to the cluster, each about any number of lanes. They wait for their answers. */
final class Survey implements AutoCloseable {
    private static final int LISTINGS_AT_ONCE = 256;

    private final SourceSettings settings;
    private final BraidClient client;
    private final BraidAdmin admin;

    /** Looks lanes up, and reads none. */
    private final BraidConsumer consumer;

    Survey(SourceSettings settings) {
        this.settings = settings;
        this.client = settings.connect();
        this.admin = client.admin().withTimeout(settings.timeout());
        this.consumer = settings.newConsumer(client);
    }

    String clusterId() {
        return client.clusterId();
    }

    /** Those of the chosen streams that exist. */
    List<StreamInfo> streams() {
        StreamChoice choice = settings.streams();
        if (choice.pattern() != null) {
            return admin.listStreams(new NamePatterns(List.of(choice.pattern())).prefix()).stream()
                    .filter(stream -> choice.includes(stream.name()))
                    .toList();
        }
        List<Position> firstLanes =
                choice.names().stream().map(name -> new Position(name, 0, 0, 0)).toList();
        return List.copyOf(
                IoThread.join(consumer.lookUpAtAsync(firstLanes)).streams().values());
    }

    /** Leaves out the lanes whose streams have been deleted. {@code streamIds} has the lanes to ask about. */
    Map<StreamLane, Long> offsets(Map<StreamLane, Long> streamIds, Start start) {
        Addition found = IoThread.join(consumer.lookUpAsync(streamIds.keySet(), start));
        Map<StreamLane, Long> offsets = byLane(found.positions());
        found.streams().forEach((lane, stream) -> {
            if (stream.id() != requireNonNull(streamIds.get(lane))) {
                offsets.remove(lane);
            }
        });
        return offsets;
    }

    /** None without a consumer group. */
    Map<StreamLane, Long> committedOffsets() {
        String consumerGroup = settings.consumerGroup();
        return byLane(consumerGroup == null ? List.of() : admin.committedPositions(consumerGroup));
    }

    /** The groups of each lane, in order. The lane of a deleted stream has none. */
    List<List<GroupInfo>> groups(List<StreamLane> lanes) {
        List<CompletableFuture<List<GroupInfo>>> asked = new ArrayList<>();
        List<List<GroupInfo>> groups = new ArrayList<>();
        while (groups.size() < lanes.size()) {
            while (asked.size() < Math.min(lanes.size(), groups.size() + LISTINGS_AT_ONCE)) {
                asked.add(admin.listGroupsAsync(lanes.get(asked.size())));
            }
            try {
                groups.add(IoThread.join(asked.get(groups.size())));
            } catch (BraidException e) {
                if (e.reason() != BraidException.Reason.UNKNOWN_STREAM) {
                    throw e;
                }
                groups.add(List.of());
            }
        }
        return groups;
    }

    /** For any thread. */
    @Override
    public void close() {
        client.close();
    }

    private static Map<StreamLane, Long> byLane(List<Position> positions) {
        Map<StreamLane, Long> offsets = new HashMap<>();
        positions.forEach(position -> offsets.put(position.streamLane(), position.offset()));
        return offsets;
    }
}
