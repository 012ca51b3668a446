/** A member of a consumer group: its place there, kept by the loop, and its share, read by the user's thread. */
@NullMarked
package io.braid.internal.client.member;

import org.jspecify.annotations.NullMarked;
