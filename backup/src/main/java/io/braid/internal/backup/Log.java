package io.braid.internal.backup;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.AwaitSync;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.Replicate;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/** What a backup holds of one virtual log. It belongs to that log's writer, and its replies may be used there. */
final class Log {
    private final Storage storage;
    private final int logId;
    private final Loop writer;
    private final LogFence fence;
    private final LogQueue queue;
    private final Long2ObjectHashMap<OpenReplica> open = new Long2ObjectHashMap<>();

    /** A segment is here once for each restore or deletion that has its files. */
    private final LongArrayList lent = new LongArrayList();

    /** Segments whose replica was deleted after a failed sync. The next run distrusts all, for that sync. */
    private final LongArrayList discarded = new LongArrayList();

    Log(Storage storage, int logId) {
        this.storage = storage;
        this.logId = logId;
        this.writer = storage.threads().writerOf(logId);
        this.fence = new LogFence(storage, writer, logId);
        this.queue = new LogQueue(writer, storage.readers());
    }

    /** Before the backup serves. */
    void loadFence(String name) throws IOException {
        fence.load(name);
    }

    /** Before the backup serves: takes over an open replica of a run that may have been killed before its sync. */
    void adopt(Replica replica) {
        OpenReplica adopted = new OpenReplica(storage, writer, replica, true);
        open.put(replica.id().segmentId(), adopted);
        adopted.sync().now();
    }

    /** Calls {@code release} as soon as it is done with the payload. */
    void replicate(Write write, Runnable release, Reply<Done> reply) {
        Replicate request = write.request();
        queue.submit(
                request.settling() ? unloaded(request.segmentId()) : List.of(),
                () -> {
                    Failure failure = append(write);
                    release.run();
                    if (failure == null) {
                        confirm(write, fence.guard(reply));
                    } else {
                        reply.fail(failure);
                    }
                },
                failure -> {
                    release.run();
                    reply.fail(failure);
                });
    }

    void awaitSync(AwaitSync request, Reply<Done> reply) {
        queue.submit(
                unloaded(request.segmentId()),
                () -> replyWhenSynced(request.segmentId(), request.length(), false, ErrorCode.DAMAGED, reply),
                reply::fail);
    }

    void fence(Fence request, Reply<Fence.Result> reply) {
        Runnable raise = () -> {
            Failure refusal = fence.refusal(request.epoch());
            if (refusal == null) {
                fence.raise(request.epoch(), () -> describe(request.segmentIds(), reply), reply::fail);
            } else {
                reply.fail(refusal);
            }
        };
        queue.submit(unloaded(request.segmentIds()), raise, failure -> {
            // A file that is gone is an answer. One that cannot be read now may yet give a better one.
            if (failure.is(ErrorCode.DAMAGED)) {
                raise.run();
            } else {
                reply.fail(failure);
            }
        });
    }

    /** Seals a replica at {@code sealedLength}, or deletes it when that is 0. */
    void resolve(long segmentId, int sealedLength) {
        if (lent.containsLong(segmentId)) {
            return;
        }
        OpenReplica target = open.get(segmentId);
        Replica replica = replica(segmentId);
        if (target == null || replica == null) {
            if (sealedLength == 0) {
                delete(new ReplicaId(logId, segmentId));
            }
        } else if (replica.isLoaded() || sealedLength == 0) {
            target.resolve(sealedLength, () -> {
                open.remove(segmentId);
                if (sealedLength > 0 && target.isDropped()) {
                    resolve(segmentId, 0);
                }
            });
        } else {
            queue.load(List.of(replica), () -> resolve(segmentId, sealedLength), replica::report);
        }
    }

    /** Leaves a replica alone until {@link #afterRestore}. Runs {@code then} once no seal or deletion is under way. */
    void beforeRestore(long segmentId, int sealedLength, Runnable then) {
        lent.addLong(segmentId);
        storage.threads()
                .syncer()
                .execute(() -> writer.execute(() -> {
                    OpenReplica target = open.get(segmentId);
                    if (target != null) {
                        target.beforeRestore(sealedLength);
                    }
                    then.run();
                }));
    }

    void afterRestore(long segmentId) {
        lent.removeLong(segmentId);
        Replica replica = replica(segmentId);
        if (replica != null && replica.isSealed() && open.containsKey(segmentId)) {
            open.remove(segmentId).onRestored();
        }
    }

    /** Once the loops have stopped. */
    void close() {
        queue.close();
        open.values().forEach(replica -> replica.sync().close());
    }

    /**
     * Of a replica that is not open. Should that fail or be lost, a later inventory finds the file again. It is done on
     * the repairer, since freeing many large files would hold up syncs.
     */
    private void delete(ReplicaId id) {
        lent.addLong(id.segmentId());
        storage.threads().repairer().execute(() -> {
            storage.catalog().onDeleted(id);
            Drafts.discard(storage.disk(), id.fileName(true));
            Drafts.discard(storage.disk(), id.fileName(false));
            writer.execute(() -> lent.removeLong(id.segmentId()));
        });
    }

    private @Nullable Failure refusal(Write write) {
        Replicate request = write.request();
        Failure fenced = fence.refusal(request.epoch());
        if (fenced != null) {
            return fenced;
        }
        if (!request.settling() && storage.losses().mayHaveLostFence(request.segmentId())) {
            return write.replicaId()
                    .failure(ErrorCode.REPLICA_CLOSED, "is closed, as this backup has lost files since");
        }
        if (write.entries().count() == 0) {
            return null;
        }
        if (lent.containsLong(request.segmentId())) {
            return write.replicaId().failure(ErrorCode.REPLICA_CLOSED, "is being restored or deleted");
        }
        return request.settling() || storage.losses().isMarked()
                ? null
                : ErrorCode.DISK_FAILED.because(
                        "This backup takes no writes until it can update " + RunMarker.NAME + ".");
    }

    private @Nullable Failure append(Write write) {
        Replicate request = write.request();
        Failure refusal = refusal(write);
        if (refusal != null || write.entries().count() == 0) {
            return refusal;
        }
        OpenReplica target = open.get(request.segmentId());
        if (target == null) {
            ReplicaId id = write.replicaId();
            Replica sealed = replica(request.segmentId());
            if (sealed != null) {
                boolean held = request.settling() && write.end() <= sealed.length();
                return held ? null : id.failure(ErrorCode.REPLICA_CLOSED, "is sealed");
            }
            if (request.position() != 0) {
                return id.failure(ErrorCode.REPLICA_CLOSED, "is not on this backup, so it can only start at 0");
            }
            long fileBytes = (long) FileHeader.BYTES + write.end();
            if (!storage.space().claim(fileBytes, write.use())) {
                return storage.space().refusal();
            }
            target = new OpenReplica(storage, writer, storage.catalog().addEmpty(id, fileBytes), false);
            open.put(request.segmentId(), target);
        } else if (request.settling()
                && request.position() == 0
                && target.sync().failure() != null) {
            // That file is never trusted again. The recovery has all of it elsewhere, and its next try makes a new one.
            discarded.addLong(request.segmentId());
            resolve(request.segmentId(), 0);
        }
        return target.append(write);
    }

    private void confirm(Write write, Reply<Done> reply) {
        Replicate request = write.request();
        OpenReplica target = open.get(request.segmentId());
        if (target == null || write.entries().count() == 0) {
            reply.ok(Done.DONE);
        } else if (request.sync() || !storage.losses().isMarked()) {
            replyWhenSynced(request.segmentId(), write.end(), true, ErrorCode.REPLICA_CLOSED, reply);
        } else {
            target.sync().soon();
            reply.ok(Done.DONE);
        }
    }

    private void replyWhenSynced(long segmentId, int length, boolean urgent, ErrorCode ifShorter, Reply<Done> reply) {
        Replica replica = replica(segmentId);
        whenSynced(segmentId, length, urgent, reply::fail, syncedLength -> {
            if (syncedLength >= length) {
                reply.ok(Done.DONE);
            } else if (replica == null) {
                reply.fail(new ReplicaId(logId, segmentId).missing());
            } else {
                reply.fail(replica.id().failure(ifShorter, "ends at " + replica.length() + ", before " + length));
            }
        });
    }

    /** Syncs the replicas side by side. One that cannot be synced is stated as far as it had been. */
    private void describe(long[] segmentIds, Reply<Fence.Result> reply) {
        FenceAnswer answer = new FenceAnswer(segmentIds.length, reply);
        for (int i = 0; i < segmentIds.length; i++) {
            int slot = i;
            Replica replica = replica(segmentIds[i]);
            int length = replica == null ? 0 : replica.length();
            OpenReplica target = open.get(segmentIds[i]);
            IntConsumer state = synced -> answer.set(slot, replica, synced, trust(segmentIds[slot], replica));
            whenSynced(
                    segmentIds[i],
                    length,
                    true,
                    failure -> state.accept(requireNonNull(target).sync().syncedLength()),
                    state);
        }
    }

    private Fence.Trust trust(long segmentId, @Nullable Replica replica) {
        boolean damaged = storage.catalog().isDamaged(new ReplicaId(logId, segmentId));
        // An open replica counts as damaged after a failed write too, which takes nothing that was confirmed.
        boolean suspect = replica == null ? damaged : replica.isSuspect() || (damaged && replica.isSealed());
        return suspect || discarded.containsLong(segmentId)
                ? Fence.Trust.UNKNOWN
                : storage.losses().trust(segmentId);
    }

    /** {@code then} gets the synced length, which is below {@code length} when the replica is or becomes shorter. */
    private void whenSynced(long segmentId, int length, boolean urgent, Consumer<Failure> onFailure, IntConsumer then) {
        OpenReplica target = open.get(segmentId);
        if (target == null) {
            Replica sealed = replica(segmentId);
            then.accept(sealed == null ? 0 : sealed.length());
            return;
        }
        ReplicaSync sync = target.sync();
        sync.await(length, urgent, () -> {
            Failure failure = sync.failure();
            if (failure == null) {
                then.accept(sync.syncedLength());
            } else {
                onFailure.accept(failure);
            }
        });
    }

    private List<Replica> unloaded(long... segmentIds) {
        return Arrays.stream(segmentIds)
                .mapToObj(this::replica)
                .filter(replica -> replica != null && !replica.isLoaded())
                .toList();
    }

    private @Nullable Replica replica(long segmentId) {
        return storage.catalog().get(new ReplicaId(logId, segmentId));
    }
}
