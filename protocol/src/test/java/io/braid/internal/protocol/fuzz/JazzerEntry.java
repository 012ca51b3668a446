package io.braid.internal.protocol.fuzz;

import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What bench/fuzz has Jazzer call. It finds the methods by name, so nothing here depends on it. */
public final class JazzerEntry {
    private static final List<FuzzTarget> PARTS = new ArrayList<>();

    private JazzerEntry() {}

    /** Takes the corpus folder, to which it adds the seeds, and then the classes that make up the target. */
    public static void fuzzerInitialize(String[] arguments) throws Exception {
        for (int part = 0; part < arguments.length - 1; part++) {
            Constructor<?> constructor = Class.forName(arguments[part + 1]).getDeclaredConstructor();
            constructor.setAccessible(true);
            PARTS.add((FuzzTarget) constructor.newInstance());
            List<byte[]> seeds = PARTS.get(part).seeds();
            for (int i = 0; i < seeds.size(); i++) {
                ByteBuffer input = ByteBuffer.allocate(1 + seeds.get(i).length)
                        .put((byte) part)
                        .put(seeds.get(i));
                Files.write(Path.of(arguments[0], "seed-" + part + "-" + i), input.array());
            }
        }
    }

    /** The first byte picks the class. */
    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        if (input.length > 0) {
            PARTS.get(Math.floorMod(input[0], PARTS.size())).check(Arrays.copyOfRange(input, 1, input.length));
        }
    }
}
