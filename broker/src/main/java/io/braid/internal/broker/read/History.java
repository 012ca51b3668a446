package io.braid.internal.broker.read;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.index.Index;
import io.braid.internal.broker.log.Chain;

/** What a log has on its backups, and the tenure under which it is searched. */
public record History(Tenure tenure, Chain chain, Index index) {}
