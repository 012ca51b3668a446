package io.braid.internal.node;

import java.util.ArrayDeque;
import java.util.concurrent.Executor;

/** Has only so many jobs under way, and takes them from its lines in turn. It belongs to one thread. */
final class Gate {
    interface Job {
        /** Returns false when it has nothing to do. Otherwise it runs {@code leave} once, at once or later. */
        boolean start(Runnable leave);
    }

    private final int maxUnderWay;
    private final Runnable leave;
    private final ArrayDeque<Line> turns = new ArrayDeque<>();
    private int underWay;
    private boolean admitting;

    /** A job's place is free when {@code afterLeaving} says so. */
    Gate(int maxUnderWay, Executor afterLeaving) {
        this.maxUnderWay = maxUnderWay;
        this.leave = () -> afterLeaving.execute(() -> {
            underWay--;
            admit();
        });
    }

    Line newLine() {
        return new Line();
    }

    private void admit() {
        if (admitting) {
            return;
        }
        admitting = true;
        while (underWay < maxUnderWay && !turns.isEmpty()) {
            Line line = turns.remove();
            Job job = line.jobs.remove();
            if (!line.isEmpty()) {
                turns.add(line);
            }
            underWay++;
            if (!job.start(leave)) {
                underWay--;
            }
        }
        admitting = false;
    }

    /** Its jobs start in order. */
    final class Line {
        private final ArrayDeque<Job> jobs = new ArrayDeque<>(1);

        boolean isEmpty() {
            return jobs.isEmpty();
        }

        void add(Job job) {
            jobs.add(job);
            if (jobs.size() == 1) {
                turns.add(this);
            }
            admit();
        }
    }
}
