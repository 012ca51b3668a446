# A write is acknowledged when it is in the memory of all three replicas.
name: Braid-replicated
driverClass: io.braid.openmessaging.BraidBenchmarkDriver

servers: 127.0.0.1:7400
replicas: 3
minReplicas: 2
durability: replicated
lingerMillis: 1
chunkBytes: 65536
