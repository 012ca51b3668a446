// The round trip that ClientsTest describes, for franz-go.
package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
)

var ctx = context.Background()

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func options(more ...kgo.Opt) []kgo.Opt {
	return append(more, kgo.SeedBrokers(strings.Split(os.Args[1], ",")...), kgo.RecordPartitioner(kgo.ManualPartitioner()))
}

func record(partition int32, key string) *kgo.Record {
	return &kgo.Record{Topic: os.Args[2], Partition: partition, Key: []byte(key), Value: []byte(strings.Repeat(key, 100))}
}

func produce() {
	codecs := []kgo.CompressionCodec{
		kgo.NoCompression(), kgo.GzipCompression(), kgo.SnappyCompression(), kgo.Lz4Compression(), kgo.ZstdCompression(),
	}
	for i, name := range []string{"none", "gzip", "snappy", "lz4", "zstd"} {
		client := must(kgo.NewClient(options(kgo.ProducerBatchCompression(codecs[i]))...))
		check(client.ProduceSync(ctx, record(0, name)).FirstErr())
		client.Close()
	}
}

// Each transaction takes three records as its input, so the committed one moves its consumer group to offset 3.
func transact(topic string) {
	session := must(kgo.NewGroupTransactSession(options(
		kgo.TransactionalID(topic),
		kgo.ConsumerGroup(topic+"-other"),
		kgo.ConsumeTopics(topic),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()))...))
	defer session.Close()
	for round, key := range []string{"aborted", "committed", "aborted"} {
		check(session.Begin())
		for taken := 0; round < 2 && taken < 3; {
			fetches := session.PollRecords(ctx, 3-taken)
			check(fetches.Err())
			taken += fetches.NumRecords()
		}
		check(session.ProduceSync(ctx, record(1, key)).FirstErr())
		must(session.End(ctx, kgo.TransactionEndTry(key == "committed")))
	}
}

func consume(topic string) {
	client := must(kgo.NewClient(options(
		kgo.ConsumerGroup(topic), kgo.ConsumeTopics(topic), kgo.FetchIsolationLevel(kgo.ReadCommitted()))...))
	defer client.Close()
	var keys []string
	for len(keys) < 6 {
		fetches := client.PollFetches(ctx)
		check(fetches.Err())
		fetches.EachRecord(func(each *kgo.Record) { keys = append(keys, string(each.Key)) })
	}
	check(client.CommitUncommittedOffsets(ctx))
	slices.Sort(keys)
	fmt.Println("read", strings.Join(keys, " "))
}

func main() {
	topic := os.Args[2]
	admin := kadm.NewClient(must(kgo.NewClient(options()...)))
	must(admin.CreateTopic(ctx, 2, 2, map[string]*string{"retention.ms": kadm.StringPtr("3600000")}, topic))
	produce()
	transact(topic)
	consume(topic)
	if _, listed := must(admin.ListGroups(ctx))[topic]; listed {
		fmt.Println("groups 1")
	}
}
