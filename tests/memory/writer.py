"""A process that learns: `writer NAME COUNT [hang]`. It prints the number of each lesson learnt."""

import sys
import time

from apeqe_core.memory import open_memory
from apeqe_core.settings import Settings
from tests.scripted import pair


def lesson(name, number):
    return pair(f"Drive {name} {number}", f"Fahrt {name} {number}"), f"Laufwerk {name} {number}"


def hang_in_a_write(memory):
    """With changed pages already in the file, so that only the journal can restore it."""
    with memory._database.writing() as connection:
        connection.execute("PRAGMA cache_size = 1")
        connection.execute("DELETE FROM lessons")
        connection.execute("UPDATE contexts SET in_mt = 0")
        connection.execute("INSERT INTO dismissals VALUES (1, zeroblob(2000000))")
        print("hanging", flush=True)
        time.sleep(300)


if __name__ == "__main__":
    name, count, *hang = sys.argv[1:]
    memory = open_memory(Settings(memory="job"))
    print("ready", flush=True)
    sys.stdin.readline()
    for number in range(int(count)):
        memory.learn(*lesson(name, number))
        print(number, flush=True)
    if hang:
        hang_in_a_write(memory)
