package org.apache.ratis.server.leader;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.util.LifeCycle;

/**
 * Ratis's own appender, but not waited for long when it is stopped. A leader that steps down holds the server's lock
 * while it waits up to 5 s for its appenders, and one that has just heard of the new term waits for that lock. The
 * voter could neither vote nor follow meanwhile. An appender that gets the lock later finds itself stopped, and ends.
 *
 * <p>It is in Ratis's package because the class that it extends is not public.
 */
public final class BraidLogAppender extends LogAppenderDefault {
    private static final int STOP_MILLIS = 50;

    public BraidLogAppender(RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
        super(server, leader, follower);
    }

    @Override
    public CompletableFuture<LifeCycle.State> stopAsync() {
        return super.stopAsync().copy().completeOnTimeout(LifeCycle.State.CLOSING, STOP_MILLIS, TimeUnit.MILLISECONDS);
    }
}
