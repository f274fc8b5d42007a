"""The sandbox's guest in this very process, with no isolation. It is only for the tests' own code."""

from _thread import interrupt_main
from threading import Timer

from nn_playground.sandbox.guest import Guest
from nn_playground.sandbox.interpreter import Sandbox


class Pool:
    """Answers the orders that js/sandbox/pool.js does."""

    def __init__(self):
        self.guests, self.orders = {}, []

    def answer(self, order):
        self.orders.append(order)
        if "run" not in order:
            self.guests.pop(order.get("end"), None)
            return {}
        timer = Timer(order["seconds"], interrupt_main)
        timer.start()
        try:
            return {"text": self.guests.setdefault(order["run"], Guest()).handle(order["text"])}
        finally:
            timer.cancel()


def sandbox():
    pool = Pool()

    def waiting(answer):
        yield
        return answer

    return Sandbox(lambda order: waiting(pool.answer(order)))
