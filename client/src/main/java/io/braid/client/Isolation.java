package io.braid.client;

/** What a consumer sees of the records that were sent in transactions. */
public enum Isolation {
    /** Only those of committed ones. A lane is read no further than the first record of one that is undecided. */
    READ_COMMITTED,
    /** All of them, as soon as they are stored, whatever becomes of their transactions. */
    READ_UNCOMMITTED
}
