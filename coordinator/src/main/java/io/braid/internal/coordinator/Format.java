package io.braid.internal.coordinator;

import io.braid.internal.protocol.wire.MalformedException;

/**
 * What every entry and snapshot starts with.
 *
 * @param version of the layout
 * @param featureLevel the cluster's, which says what its state may contain
 */
record Format(int version, int featureLevel) {
    static final Format CURRENT = new Format(1, 1);

    void requireReadable() {
        if (version > CURRENT.version || featureLevel > CURRENT.featureLevel) {
            throw new MalformedException("it has format version " + version + " and feature level " + featureLevel
                    + ", but this release reads only up to " + CURRENT.version + " and " + CURRENT.featureLevel
                    + "; upgrade the node");
        }
    }
}
