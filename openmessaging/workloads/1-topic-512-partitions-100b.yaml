name: 512 partitions with small records

topics: 1
partitionsPerTopic: 512
producersPerTopic: 4
subscriptionsPerTopic: 1
consumerPerSubscription: 4

messageSize: 100
useRandomizedPayloads: true
randomBytesRatio: 0.5
randomizedPayloadPoolSize: 1000

producerRate: 200000
warmupDurationMinutes: 1
testDurationMinutes: 5
