"""The round trip that ClientsTest describes, for kafka-python."""

import sys

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, OffsetAndMetadata, TopicPartition
from kafka.admin import NewTopic

servers, topic = sys.argv[1:]

admin = KafkaAdminClient(bootstrap_servers=servers)
admin.create_topics([NewTopic(topic, 2, 2, topic_configs={"retention.ms": "3600000"})])

for codec in ["none", "gzip", "snappy", "lz4", "zstd"]:
    producer = KafkaProducer(bootstrap_servers=servers, compression_type=None if codec == "none" else codec)
    producer.send(topic, codec.encode() * 100, codec.encode(), partition=0).get()
    producer.close()

producer = KafkaProducer(bootstrap_servers=servers, transactional_id=topic)
producer.init_transactions()
for key in [b"aborted", b"committed", b"aborted"]:
    producer.begin_transaction()
    producer.send(topic, b"x", key, partition=1).get()
    if key == b"committed":
        producer.send_offsets_to_transaction({TopicPartition(topic, 0): OffsetAndMetadata(3, "", -1)}, topic + "-other")
        producer.commit_transaction()
    else:
        producer.abort_transaction()
producer.close()

consumer = KafkaConsumer(
    topic, bootstrap_servers=servers, group_id=topic, auto_offset_reset="earliest", isolation_level="read_committed"
)
keys = []
while len(keys) < 6 or consumer.position(TopicPartition(topic, 1)) < 3:
    keys += [record.key.decode() for records in consumer.poll(100).values() for record in records]
consumer.commit()
consumer.close()

print("read", *sorted(keys))
print("groups", sum(group["group_id"] == topic for group in admin.list_groups()))
