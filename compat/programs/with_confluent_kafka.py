"""The round trip that ClientsTest describes, for confluent-kafka. The third argument is the group protocol."""

import sys

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

servers, topic, protocol = sys.argv[1:]
base = {"bootstrap.servers": servers}


def must_succeed(error, _message):
    if error:
        raise KafkaException(error)


admin = AdminClient(base)
admin.create_topics([NewTopic(topic, 2, 2, config={"retention.ms": "3600000"})])[topic].result()

for codec in ["none", "gzip", "snappy", "lz4", "zstd"]:
    producer = Producer(base | {"compression.type": codec, "enable.idempotence": True})
    producer.produce(topic, codec * 100, codec, 0, on_delivery=must_succeed)
    producer.flush()

other = Consumer(base | {"group.id": topic + "-other"})
producer = Producer(base | {"transactional.id": topic})
producer.init_transactions()
for key in ["aborted", "committed", "aborted"]:
    producer.begin_transaction()
    producer.produce(topic, "x", key, 1, on_delivery=must_succeed)
    producer.flush()
    if key == "committed":
        producer.send_offsets_to_transaction([TopicPartition(topic, 0, 3)], other.consumer_group_metadata())
        producer.commit_transaction()
    else:
        producer.abort_transaction()
other.close()

consumer = Consumer(
    base | {"group.id": topic, "group.protocol": protocol, "auto.offset.reset": "earliest", "enable.partition.eof": True}
)
consumer.subscribe([topic])
keys, ended = [], set()
while len(ended) < 2:
    message = consumer.poll()
    if not message.error():
        keys.append(message.key().decode())
    elif message.error().code() == KafkaError._PARTITION_EOF:
        ended.add(message.partition())
    else:
        raise KafkaException(message.error())
consumer.close()

print("read", *sorted(keys))
print("groups", sum(group.group_id == topic for group in admin.list_consumer_groups().result().valid))
