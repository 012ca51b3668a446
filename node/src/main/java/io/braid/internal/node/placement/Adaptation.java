package io.braid.internal.node.placement;

/**
 * When connections and logs move between cores.
 *
 * @param connectionBytes what a connection must have had for one core before it is judged
 * @param busyBytesPerSecond what a core must take before it gives work to another
 */
public record Adaptation(long connectionBytes, long busyBytesPerSecond) {
    public static final Adaptation USUAL = new Adaptation(16 << 10, 2 << 20);
}
