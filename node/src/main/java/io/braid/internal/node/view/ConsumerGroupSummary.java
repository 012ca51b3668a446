package io.braid.internal.node.view;

import io.braid.client.Admin;
import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.ConsumerGroupInfo;
import java.util.ArrayList;
import java.util.List;

/** A consumer group without its lanes, of which there may be a million. */
public record ConsumerGroupSummary(String name, int members, int lanes, long lag) {
    /** Leaves out those that have gone since they were listed. */
    public static List<ConsumerGroupSummary> of(Admin admin, List<String> names) {
        List<ConsumerGroupSummary> summaries = new ArrayList<>();
        for (String name : names) {
            try {
                ConsumerGroupInfo group = admin.describeConsumerGroup(name);
                summaries.add(new ConsumerGroupSummary(
                        name, group.members().size(), group.lanes().size(), group.lag()));
            } catch (BraidException e) {
                if (e.reason() != Reason.UNKNOWN_CONSUMER_GROUP) {
                    throw e;
                }
            }
        }
        return summaries;
    }

    public Json toJson() {
        return new Json()
                .with("name", name)
                .with("members", members)
                .with("lanes", lanes)
                .with("lag", lag);
    }
}
