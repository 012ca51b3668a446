package io.braid.client;

/** Records were not acknowledged. */
public final class SendException extends BraidException {
    private static final long serialVersionUID = 1;

    private final boolean mayHaveBeenStored;

    public SendException(Reason reason, String message, boolean mayHaveBeenStored) {
        super(reason, message);
        this.mayHaveBeenStored = mayHaveBeenStored;
    }

    /** When false, none of the records is stored or ever will be, so sending them again makes no duplicate. */
    public boolean mayHaveBeenStored() {
        return mayHaveBeenStored;
    }
}
