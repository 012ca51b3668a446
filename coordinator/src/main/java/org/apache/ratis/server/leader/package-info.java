/** Braid's one change to Ratis that needs a class which is not public. Check it whenever Ratis is upgraded. */
package org.apache.ratis.server.leader;
