name: 16 partitions read by 8 subscriptions

topics: 1
partitionsPerTopic: 16
producersPerTopic: 2
subscriptionsPerTopic: 8
consumerPerSubscription: 2

messageSize: 1024
useRandomizedPayloads: true
randomBytesRatio: 0.5
randomizedPayloadPoolSize: 1000

producerRate: 20000
warmupDurationMinutes: 1
testDurationMinutes: 5
