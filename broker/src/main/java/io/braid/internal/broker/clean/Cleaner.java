package io.braid.internal.broker.clean;

import io.braid.internal.broker.chore.Chore;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.broker.log.Checkpointer;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.SwapSegments;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Drops the links of a log that keep nothing, and replaces those that keep little. */
public final class Cleaner implements Chore {
    /** For about so many intervals a link is passed over after a failure, so that one bad file stops nothing else. */
    private static final int INTERVALS_SET_ASIDE = 5;

    /** A busy log leaves its garbage behind by itself. One that has not after so many intervals is rolled. */
    private static final int INTERVALS_BEFORE_ROLL = 4;

    private final Tenure tenure;
    private final Lanes lanes;
    private final VirtualLog log;
    private final Chain chain;
    private final Checkpointer checkpointer;
    private final Tallies tallies;
    private final long intervalMillis;
    private final Map<Long, Long> setAsideUntilMillis = new HashMap<>();

    public Cleaner(Tenure tenure, Lanes lanes, VirtualLog log, Checkpointer checkpointer, Tallies tallies) {
        this.tenure = tenure;
        this.lanes = lanes;
        this.log = log;
        this.chain = log.chain();
        this.checkpointer = checkpointer;
        this.tallies = tallies;
        this.intervalMillis = tenure.core().config().cleanerInterval().toMillis();
    }

    @Override
    public void step(Reply<Boolean> reply) {
        if (log.stall() != null) {
            reply.ok(false);
            return;
        }
        long nowMillis = tenure.core().loop().currentTimeMillis();
        setAsideUntilMillis.values().removeIf(until -> until <= nowMillis);
        List<VirtualSegment> empty = IntStream.range(0, chain.size())
                .filter(index -> mayClean(index) && tallies.keptBytes(chain.get(index)) == 0)
                .limit(SwapSegments.MAX_REPLACED)
                .mapToObj(chain::get)
                .toList();
        if (!empty.isEmpty()) {
            swap(empty, null, reply);
            return;
        }
        Policy policy = new Policy(tenure.core().config(), log, tallies, nowMillis);
        List<VirtualSegment> links = policy.choose(this::mayClean);
        if (links.isEmpty()) {
            freeTail(policy, nowMillis);
            reply.ok(false);
        } else {
            new Rewrite(
                            tenure,
                            lanes,
                            chain,
                            links,
                            Reply.of(
                                    written -> swap(links, written.orElse(null), reply),
                                    failure -> setAside(links, failure, reply)))
                    .start();
        }
    }

    private boolean mayClean(int index) {
        return isPassed(index)
                && !log.isSealing(chain.get(index))
                && !setAsideUntilMillis.containsKey(chain.get(index).segmentId());
    }

    private boolean isPassed(int index) {
        return index < chain.size() - 1 && checkpointer.hasPassed(chain.get(index));
    }

    /** Moves the checkpoint past deleted records that a quiet log would keep at its end for ever. */
    private void freeTail(Policy policy, long nowMillis) {
        long patienceMillis = Math.min(
                INTERVALS_BEFORE_ROLL * intervalMillis,
                tenure.core().config().cleanerDeadline().toMillis() / 2);
        for (int index = chain.size() - 1; index >= 0 && !isPassed(index); index--) {
            if (tallies.deadSinceMillis(chain.get(index)) <= nowMillis - patienceMillis && policy.wants(index)) {
                if (index == chain.size() - 1) {
                    log.roll();
                }
                checkpointer.begin();
                return;
            }
        }
    }

    /** The starts that made the dropped chunks garbage are on disk first, or a later owner would look for those. */
    private void swap(List<VirtualSegment> links, @Nullable VirtualSegment draft, Reply<Boolean> reply) {
        SwapSegments request = new SwapSegments(
                tenure.logId(),
                tenure.epoch(),
                links.stream().mapToLong(VirtualSegment::segmentId).toArray(),
                draft == null ? 0 : draft.segmentId(),
                draft == null ? 0 : draft.length());
        VirtualSegment successor = draft == null
                ? null
                : new VirtualSegment(
                        draft.segmentId(),
                        draft.replicas(),
                        draft.length(),
                        links.get(links.size() - 1).place());
        Runnable commit = () -> {
            chain.beginSwap(links);
            tenure.insist(request, result -> {
                chain.endSwap(result.done(), successor);
                if (result.done()) {
                    tallies.onSwapped(links, successor);
                    tenure.core().meters().rewrittenBytes.increment(request.length());
                    long replacedBytes =
                            links.stream().mapToLong(VirtualSegment::length).sum();
                    tenure.core().meters().cleanedBytes.increment((double) (replacedBytes - request.length()));
                    reply.ok(true);
                } else {
                    setAside(
                            links, ErrorCode.UNAVAILABLE.because("The coordinator did not take a new segment."), reply);
                }
            });
        };
        log.whenDurable(Reply.of(done -> log.whenSynced(commit), reply::fail));
    }

    /** Which of several links is at fault is not known, so they come back at different times. */
    private void setAside(List<VirtualSegment> links, Failure failure, Reply<Boolean> reply) {
        long nowMillis = tenure.core().loop().currentTimeMillis();
        for (VirtualSegment link : links) {
            long intervals = tenure.core().loop().random().nextLong(1, 2 * INTERVALS_SET_ASIDE);
            setAsideUntilMillis.put(link.segmentId(), nowMillis + intervals * intervalMillis);
        }
        reply.fail(failure);
    }
}
