/** All of the OpenMessaging driver that does not need the framework's API, which not every build has. */
@NullMarked
package io.braid.internal.openmessaging;

import org.jspecify.annotations.NullMarked;
