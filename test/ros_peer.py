"""Someone else's node: rclpy and its own message classes, with none of our encoding."""

from collections import defaultdict
from contextlib import contextmanager

from commands import wait_for


class Peer:
    def __init__(self, node, executor):
        self.node, self._executor, self.heard = node, executor, defaultdict(list)

    def listen(self, kind, topic, qos=100, key=None, raw=False):
        self.node.create_subscription(kind, topic, self.heard[key or topic].append, qos, raw=raw)
        return self.heard[key or topic]

    def spin_until(self, condition, what, each_round=lambda: None, timeout_s=90):
        def check():
            each_round()
            for _ in range(50):
                self._executor.spin_once(0)
            return condition()

        return wait_for(check, what, timeout_s)


@contextmanager
def peer():
    import rclpy
    from rclpy.executors import SingleThreadedExecutor

    context = rclpy.Context()
    rclpy.init(context=context)
    node, executor = rclpy.create_node("peer", context=context), SingleThreadedExecutor(context=context)
    executor.add_node(node)
    try:
        yield Peer(node, executor)
    finally:
        executor.shutdown()
        node.destroy_node()
        rclpy.shutdown(context=context)


def latched():
    from rclpy.qos import DurabilityPolicy, QoSProfile

    return QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
