package io.braid.internal.client.admin;

import static java.util.Objects.requireNonNull;

import io.braid.client.TransactionInfo;
import io.braid.client.TransactionToken;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Tokens;
import io.braid.internal.protocol.message.AbortTransactions;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.DecidePrepared;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ListTransactions;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.TransactionId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The admin's calls about transactions, in the form that does not wait. */
public final class TransactionAdmin {
    private final Cluster cluster;
    private final Duration timeout;

    TransactionAdmin(Cluster cluster, Duration timeout) {
        this.cluster = cluster;
        this.timeout = timeout;
    }

    public CompletableFuture<List<TransactionInfo>> list(String idPrefix) {
        requireNonNull(idPrefix, "idPrefix");
        return cluster.io().submit(() -> listAfter(idPrefix, new TransactionId(0, 0), new ArrayList<>()));
    }

    public CompletableFuture<Done> decide(TransactionToken token, boolean commit) {
        DecidePrepared request = new DecidePrepared(Tokens.serialOf(token, cluster), commit);
        return cluster.io().submit(() -> cluster.ask(request, timeout));
    }

    public CompletableFuture<Integer> abortAll(String idPrefix) {
        if (idPrefix.isEmpty()) {
            throw new IllegalArgumentException(
                    "An empty prefix would abort every transaction of the cluster. Name one.");
        }
        Arguments.faultless(ClaimTransactionalId.idFault(idPrefix));
        return cluster.io()
                .submit(() -> cluster.ask(new NewProducer(), timeout)
                        .thenCompose(fresh -> cluster.ask(new AbortTransactions(idPrefix, fresh.producerId()), timeout))
                        .thenApply(AbortTransactions.Result::aborted));
    }

    static TransactionInfo describe(ListTransactions.Listed listed, Cluster cluster) {
        return new KnownTransaction(
                listed.transactionalId(),
                Duration.ofMillis(listed.ageMillis()),
                listed.serial() == 0 ? Optional.empty() : Optional.of(Tokens.of(cluster, listed.serial())),
                listed.note());
    }

    private CompletableFuture<List<TransactionInfo>> listAfter(
            String prefix, TransactionId after, List<TransactionInfo> found) {
        return cluster.ask(new ListTransactions(prefix, after), timeout).thenCompose(page -> {
            page.transactions().forEach(listed -> found.add(describe(listed, cluster)));
            if (page.more()) {
                return listAfter(
                        prefix,
                        page.transactions().get(page.transactions().size() - 1).transaction(),
                        found);
            }
            // The sort is stable, and the pages come oldest producer first.
            found.sort(Comparator.comparing(TransactionInfo::transactionalId));
            return CompletableFuture.completedFuture(List.copyOf(found));
        });
    }

    private record KnownTransaction(String transactionalId, Duration age, Optional<TransactionToken> token, String note)
            implements TransactionInfo {}
}
