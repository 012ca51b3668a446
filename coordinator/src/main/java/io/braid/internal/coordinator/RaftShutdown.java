package io.braid.internal.coordinator;

import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLogBase;
import org.apache.ratis.util.LifeCycle;

/** Ratis's log writer looks at its stop flag only once a second while it is idle, and a close waits for it. */
final class RaftShutdown {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private RaftShutdown() {}

    static void close(RaftServer server, RaftGroupId groupId, Executor background) throws IOException {
        try (server) {
            if (server.getLifeCycleState() == LifeCycle.State.RUNNING) {
                ((RaftTransport) server.getServerRpc()).stopAnswering();
                RaftServer.Division division = server.getDivision(groupId);
                background.execute(() -> wakeLogWriter(division));
            }
        }
    }

    /**
     * Wakes the writer while another thread closes the server. It does so only when the log takes no more entries and
     * the writer is waiting for one, so the interrupt meets no file I/O.
     */
    private static void wakeLogWriter(RaftServer.Division division) {
        String name = division.getMemberId() + "-SegmentedRaftLogWorker";
        RaftLogBase log = (RaftLogBase) division.getRaftLog();
        for (Thread writer : Thread.getAllStackTraces().keySet()) {
            while (writer.getName().equals(name) && writer.isAlive()) {
                if (!log.isOpened() && writer.getState() == Thread.State.TIMED_WAITING) {
                    writer.interrupt();
                    return;
                }
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
    }
}
