package io.braid.internal.kafka.group;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.kafka.cluster.SafePattern;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.WatchStreams;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The topics that a consumer group's members subscribe to, by name or pattern. It looks again when any has changed. */
final class Catalog {
    private static final int CHECK_MILLIS = 2000;
    private static final int MAX_LANES = 500_000;
    private static final int MAX_PATTERNS = 16;

    /** A page's names are matched in one go on a core, and each page makes the rest before the next look longer. */
    private static final int PAGE_NAMES = 1000;

    private static final int REST_MILLIS_PER_PAGE = 100;

    private final Tenure tenure;
    private final Supplier<List<AssignedMember.Wishes>> wishes;
    private final Runnable onChanged;
    private final List<Runnable> waiting = new ArrayList<>();
    private Findings found = new Findings(Set.of(), Set.of());
    private @Nullable Findings survey;
    private Loop.@Nullable Timer timer;
    private boolean known;
    private boolean closed;

    Catalog(Tenure tenure, Supplier<List<AssignedMember.Wishes>> wishes, Runnable onChanged) {
        this.tenure = tenure;
        this.wishes = wishes;
        this.onChanged = onChanged;
    }

    /** Whether it has looked for all that the members subscribe to. */
    boolean isKnown() {
        return known;
    }

    boolean isTooLarge() {
        return found.lanes > MAX_LANES;
    }

    boolean hasRoomFor(AssignedMember.Wishes wished) {
        return wished.regex().isEmpty()
                || patterns().size() < MAX_PATTERNS
                || patterns().contains(wished.regex());
    }

    /** By stream id. */
    Map<Long, String> names() {
        Map<Long, String> names = new HashMap<>();
        found.byName.forEach((name, topic) -> names.put(topic.streamId(), name));
        return names;
    }

    /** Only those whose names are {@code seen} by the member's user. */
    Set<Assignor.Source> topicsOf(AssignedMember.Wishes wished, Predicate<String> seen) {
        return Stream.concat(wished.topics().stream(), found.matches.getOrDefault(wished.regex(), List.of()).stream())
                .filter(seen)
                .flatMap(name -> Stream.ofNullable(found.byName.get(name)))
                .collect(Collectors.toSet());
    }

    void onSubscriptionsChanged() {
        known = found.covers(namedTopics(), patterns()) && !isTooLarge() && timer != null;
    }

    /** Runs {@code then} once it is known, or has failed to find out. */
    void whenKnown(Runnable then) {
        if (known) {
            then.run();
            return;
        }
        waiting.add(then);
        if (survey == null) {
            begin();
        }
    }

    void close() {
        closed = true;
        cancelTimer();
        wake();
    }

    private void begin() {
        cancelTimer();
        Findings next = new Findings(namedTopics(), patterns());
        survey = next;
        lookUp(next, List.copyOf(next.names));
    }

    private void lookUp(Findings next, List<String> names) {
        List<String> page = names.subList(0, Math.min(names.size(), Limits.MAX_NAMES_PER_REQUEST));
        ask(new LookupStreams(page), result -> {
            next.version = Math.min(next.version, result.version());
            result.streams().forEach(route -> next.add(route.stream()));
            if (result.answered() < names.size()) {
                lookUp(next, names.subList(result.answered(), names.size()));
            } else if (next.matches.isEmpty()) {
                finish(next);
            } else {
                list(next, "");
            }
        });
    }

    private void list(Findings next, String after) {
        ask(new ListStreams("", after, PAGE_NAMES), page -> {
            next.pages++;
            page.streams().forEach(next::match);
            if (page.more() && next.lanes <= MAX_LANES) {
                list(next, page.streams().get(page.streams().size() - 1).name());
            } else {
                finish(next);
            }
        });
    }

    private void finish(Findings next) {
        survey = null;
        if (!next.byName.equals(found.byName)) {
            onChanged.run();
        }
        found = next;
        if (found.covers(namedTopics(), patterns())) {
            known = true;
            rest();
            wake();
        } else {
            begin();
        }
    }

    private void rest() {
        cancelTimer();
        timer = tenure.schedule(CHECK_MILLIS + (long) found.pages * REST_MILLIS_PER_PAGE, this::check);
    }

    /** A watch that does not wait costs no entry of the coordinators' log, but shows no deletions. Its version does. */
    private void check() {
        tenure.coordinator()
                .call(
                        new WatchStreams(ConsumerGroupRequest.HOME_STREAM, found.version, true, 0),
                        changes -> {
                            if (!closed && survey == null && changes.version() > found.version) {
                                begin();
                            } else if (!closed && survey == null) {
                                rest();
                            }
                        },
                        failure -> {
                            if (!closed && survey == null) {
                                rest();
                            }
                        });
    }

    private <R> void ask(Request<R> request, Consumer<R> onResponse) {
        tenure.coordinator()
                .call(
                        request,
                        response -> {
                            if (!closed) {
                                onResponse.accept(response);
                            }
                        },
                        failure -> {
                            survey = null;
                            if (!closed && known) {
                                rest();
                            }
                            wake();
                        });
    }

    private void wake() {
        List<Runnable> woken = List.copyOf(waiting);
        waiting.clear();
        woken.forEach(Runnable::run);
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    private Set<String> namedTopics() {
        return wishes.get().stream()
                .flatMap(wished -> wished.topics().stream())
                .filter(name -> Limits.nameFault(name) == null)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Set<String> patterns() {
        return wishes.get().stream()
                .map(AssignedMember.Wishes::regex)
                .filter(regex -> !regex.isEmpty())
                .collect(Collectors.toSet());
    }

    /** What one look has found. */
    private static final class Findings {
        final Set<String> names;
        final Map<String, Predicate<String>> tests = new HashMap<>();
        final Map<String, List<String>> matches = new HashMap<>();
        final Map<String, Assignor.Source> byName = new HashMap<>();
        long version = Long.MAX_VALUE;
        long lanes;
        int pages;

        Findings(Set<String> names, Set<String> patterns) {
            this.names = names;
            for (String regex : patterns) {
                tests.put(regex, requireNonNullElse(SafePattern.compile(regex), name -> false));
                matches.put(regex, new ArrayList<>());
            }
        }

        boolean covers(Set<String> wantedNames, Set<String> patterns) {
            return names.equals(wantedNames) && matches.keySet().equals(patterns);
        }

        void add(StreamEntry stream) {
            Assignor.Source source =
                    new Assignor.Source(stream.streamId(), stream.spec().lanes());
            lanes += byName.put(stream.name(), source) == null ? source.lanes() : 0;
        }

        void match(StreamEntry stream) {
            matches.forEach((regex, matching) -> {
                if (requireNonNull(tests.get(regex)).test(stream.name())) {
                    matching.add(stream.name());
                    add(stream);
                }
            });
        }
    }
}
