package io.braid.internal.node.view;

import io.braid.client.ConsumerGroupInfo;
import java.util.List;

/** A consumer group. */
public final class ConsumerGroupJson {
    private ConsumerGroupJson() {}

    /** {@code lanes} are those of its lanes that are to be shown. */
    public static Json of(ConsumerGroupInfo group, List<ConsumerGroupInfo.Lane> lanes) {
        return new Json()
                .with("name", group.name())
                .with("shared", group.isShared())
                .with("lag", group.lag())
                .with(
                        "members",
                        group.members().stream()
                                .map(member ->
                                        new Json().with("id", member.id()).with("name", member.name()))
                                .toList())
                .with("lanes", lanes.stream().map(ConsumerGroupJson::of).toList());
    }

    private static Json of(ConsumerGroupInfo.Lane lane) {
        return new Json()
                .with("stream", lane.lane().stream())
                .with("streamlet", lane.lane().streamlet())
                .with("lane", lane.lane().lane())
                .with(
                        "committed",
                        lane.committedOffset().isPresent()
                                ? lane.committedOffset().getAsLong()
                                : null)
                .with("end", lane.endOffset())
                .with("lag", lane.lag())
                .with("member", lane.owner().map(ConsumerGroupInfo.Member::id).orElse(null));
    }
}
