name: 1,000 topics with small records

topics: 1000
partitionsPerTopic: 1
producersPerTopic: 1
subscriptionsPerTopic: 1
consumerPerSubscription: 1

messageSize: 100
useRandomizedPayloads: true
randomBytesRatio: 0.5
randomizedPayloadPoolSize: 1000

producerRate: 100000
warmupDurationMinutes: 1
testDurationMinutes: 5
