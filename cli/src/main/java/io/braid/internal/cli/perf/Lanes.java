package io.braid.internal.cli.perf;

import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** The streams of one load. Their lanes, one per streamlet, are numbered from 0, stream by stream. */
public record Lanes(String prefix, List<String> streams, int streamlets, int activeGroups) {

    static Lanes fresh(Workload workload) {
        String prefix = "perf-" + UUID.randomUUID().toString().substring(0, 8) + "-";
        return new Lanes(
                prefix,
                IntStream.range(0, workload.streams()).mapToObj(i -> prefix + i).toList(),
                workload.config().streamlets(),
                workload.config().activeGroups());
    }

    public int count() {
        return streams.size() * streamlets;
    }

    public String stream(int lane) {
        return streams.get(lane / streamlets);
    }

    public int streamlet(int lane) {
        return lane % streamlets;
    }

    public int lane(String stream, int streamlet) {
        return Integer.parseInt(stream, prefix.length(), stream.length(), 10) * streamlets + streamlet;
    }
}
