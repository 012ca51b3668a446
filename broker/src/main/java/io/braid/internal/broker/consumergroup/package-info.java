/** Consumer groups at work: members, their shares, and commits. Everything runs on the core of their log. */
@NullMarked
package io.braid.internal.broker.consumergroup;

import org.jspecify.annotations.NullMarked;
