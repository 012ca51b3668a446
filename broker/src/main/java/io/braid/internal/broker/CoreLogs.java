package io.braid.internal.broker;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.consumergroup.Guests;
import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The logs of one core. Everything here runs on that core's loop. */
final class CoreLogs {
    private final Core core;
    private final Guests.Factory guests;
    private final Map<Integer, VirtualLog> serving;
    private final Map<Integer, OwnedLog> logs = new TreeMap<>();

    /** {@code serving} is shared by all cores, and is touched only when a log starts or stops serving. */
    CoreLogs(Core core, Map<Integer, VirtualLog> serving, Guests.Factory guests) {
        this.guests = guests;
        this.core = core;
        this.serving = serving;
    }

    Core core() {
        return core;
    }

    /** Makes these the core's logs. One that comes with a higher epoch is recovered anew. */
    void assign(List<WatchLogs.Assignment> assignments) {
        Map<Integer, Integer> epochs = assignments.stream()
                .collect(Collectors.toMap(WatchLogs.Assignment::logId, WatchLogs.Assignment::epoch));
        for (OwnedLog log : List.copyOf(logs.values())) {
            Tenure tenure = log.tenure();
            if (epochs.getOrDefault(tenure.logId(), Integer.MAX_VALUE) > tenure.epoch()) {
                logs.remove(tenure.logId());
                tenure.end();
            }
        }
        for (WatchLogs.Assignment assignment : assignments) {
            int logId = assignment.logId();
            OwnedLog log = logs.get(logId);
            if (log == null) {
                log = new OwnedLog(core, assignment, guests);
                logs.put(logId, log);
                Tenure tenure = log.tenure();
                log.recover(served -> {
                    serving.put(logId, served);
                    // Another core may serve the log's next epoch before this one has heard of it.
                    tenure.onEnd(() -> serving.remove(logId, served));
                });
            }
            log.follow(assignment);
        }
    }

    /** Takes over {@code chunks}. */
    void produce(Produce.Section section, ByteBuf chunks, Reply<Produce.Result> reply) {
        OwnedLog.Services services = servicesOrFail(section.logId(), reply);
        if (services == null) {
            chunks.release();
        } else {
            services.appender()
                    .append(
                            chunks,
                            section.chunks(),
                            requireNonNull(logs.get(section.logId())).await(reply));
        }
    }

    <R> void answer(int logId, Reply<R> reply, BiConsumer<OwnedLog.Services, Reply<R>> handler) {
        OwnedLog.Services services = servicesOrFail(logId, reply);
        if (services != null) {
            handler.accept(services, reply);
        }
    }

    /** Whether the log is served here, in an epoch from {@code epoch} on, and has answered every append. */
    boolean isAtRest(int logId, int epoch) {
        OwnedLog log = logs.get(logId);
        return log != null && log.services() != null && log.tenure().epoch() >= epoch && !log.isAppending();
    }

    void close() {
        assign(List.of());
        core.memory().close();
    }

    private OwnedLog.@Nullable Services servicesOrFail(int logId, Reply<?> reply) {
        OwnedLog log = logs.get(logId);
        OwnedLog.Services services = log == null ? null : log.services();
        if (services == null) {
            reply.fail(Tenure.notOwner(logId));
        }
        return services;
    }
}
