package io.braid.internal.client.member;

import static java.util.Objects.requireNonNull;

import io.braid.client.ConsumerGroupMember;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.OpenParts;
import io.braid.internal.client.cluster.StoredOffsets;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.protocol.message.JoinConsumerGroup;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a member's settings. */
public final class MemberBuilder implements ConsumerGroupMember.Builder {
    private final StoredOffsets offsets;
    private final OpenParts parts;
    private final Interest interest;
    private final Supplier<BraidConsumer> newConsumer;
    private @Nullable Duration autoCommit = Duration.ofSeconds(1);
    private ConsumerGroupMember.@Nullable Listener listener;
    private boolean shared;
    private Duration session = Duration.ofSeconds(10);
    private Duration maxPollInterval = Duration.ofMinutes(5);
    private String memberName = "pid " + ProcessHandle.current().pid();

    /** {@code newConsumer} makes the empty consumer through which a member reads. */
    public MemberBuilder(
            StoredOffsets offsets, OpenParts parts, Interest interest, Supplier<BraidConsumer> newConsumer) {
        this.offsets = offsets;
        this.parts = parts;
        this.interest = interest;
        this.newConsumer = newConsumer;
    }

    @Override
    public MemberBuilder autoCommit(Duration interval) {
        autoCommit = Arguments.timeInRange("The commit interval", interval, Duration.ofMillis(10), Duration.ofHours(1));
        return this;
    }

    @Override
    public MemberBuilder manualCommit() {
        autoCommit = null;
        return this;
    }

    @Override
    public MemberBuilder shared() {
        shared = true;
        return this;
    }

    @Override
    public MemberBuilder listener(ConsumerGroupMember.Listener newListener) {
        listener = requireNonNull(newListener, "listener");
        return this;
    }

    @Override
    public MemberBuilder sessionTimeout(Duration time) {
        session = Arguments.timeInRange(
                "The session time-out", time, JoinConsumerGroup.SHORTEST_SESSION, JoinConsumerGroup.LONGEST_SESSION);
        return this;
    }

    @Override
    public MemberBuilder maxPollInterval(Duration time) {
        maxPollInterval =
                Arguments.timeInRange("The time between polls", time, Duration.ofMillis(100), Duration.ofDays(1));
        return this;
    }

    @Override
    public MemberBuilder memberName(String name) {
        Arguments.faultless(JoinConsumerGroup.memberNameFault(requireNonNull(name, "name")));
        memberName = name;
        return this;
    }

    @Override
    public BraidMember build() {
        return offsets.cluster().io().block(this::buildAsync);
    }

    public CompletableFuture<BraidMember> buildAsync() {
        if (shared && listener != null) {
            throw new IllegalArgumentException(
                    "In shared mode no member owns a lane, so a listener would hear nothing.");
        }
        MemberSettings settings = new MemberSettings(
                offsets,
                interest,
                memberName,
                shared,
                autoCommit,
                session,
                maxPollInterval,
                listener != null ? listener : new ConsumerGroupMember.Listener() {});
        return offsets.cluster()
                .io()
                .submit(() -> interest.prepare(offsets)
                        .thenCompose(prepared -> BraidMember.start(settings, parts, newConsumer.get())));
    }
}
