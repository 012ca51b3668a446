package io.braid.internal.node.settings;

/** A setting is unknown or wrong. The message names the key, its source and the fix, and is fit for users. */
public final class SettingsException extends RuntimeException {
    SettingsException(String message) {
        super(message);
    }
}
