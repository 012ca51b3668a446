package io.braid.internal.protocol;

/** A program that has not asked for native access goes without, rather than get a warning from its JVM. */
public final class NativeAccess {
    private static final int FIRST_JAVA_TO_WARN = 24;

    private NativeAccess() {}

    /** Whether the library that has this class may load native code. It is not initialised. */
    public static boolean isAllowedFor(Class<?> library) {
        if (Runtime.version().feature() < FIRST_JAVA_TO_WARN) {
            return true;
        }
        try {
            return (Boolean) Module.class.getMethod("isNativeAccessEnabled").invoke(library.getModule());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Java 24 and later have Module.isNativeAccessEnabled.", e);
        }
    }
}
