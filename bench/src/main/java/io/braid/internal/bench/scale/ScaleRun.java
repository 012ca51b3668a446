package io.braid.internal.bench.scale;

import java.io.IOException;

/** One measurement. Its class carries picocli's annotations for its name and options. */
public interface ScaleRun {
    /** The most disk that it takes. Throws an {@link IllegalArgumentException} when an option is out of range. */
    long neededBytes();

    void run(Rig rig) throws IOException, InterruptedException;
}
