#!/usr/bin/env python3
"""Plays a whole match, through any restart of the server: small_bot.py [HOST:PORT]"""
import sys

from wreckon import Client, protocol

MOVES = [protocol.Move(steer=s / 3, throttle=t / 2) for s in range(-3, 4) for t in range(-2, 3)]

with Client(sys.argv[1:] or "127.0.0.1:7777", name="small bot") as client:
    client.join(client.create(map="arena", players=1, pace_ms=0)["match"])
    for turn in client.turns():
        # Of 35 moves, take the fastest that hits nothing and has the best shots.
        if tried := list(zip(MOVES, turn.preview(MOVES))):
            move, preview = max(tried, key=lambda each: (
                not each[1]["contacts"], sum(shot["chance"] for shot in each[1]["shots"]),
                each[0]["throttle"]))
            shots = {shot["weapon"]: shot for shot in preview["shots"] if "target" in shot}
            turn.order(move=move, fire=list(shots.values()))
    print(client.state["result"])
