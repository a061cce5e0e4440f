"""A command system, a combat system and a doctrine, written against the first release."""

from battlesim.extend import (
    Activation,
    Become,
    Decision,
    Fire,
    FollowUp,
    Halt,
    LeaderHit,
    Loss,
    Melee,
    Numbers,
    Place,
    Reform,
    Retreat,
    Scripted,
    Task,
    aspect,
    gap,
)


class Alternate:
    name = "club.alternate"
    schema = Numbers
    grants_rallies = True

    def __init__(self, numbers, field, dice):
        self.field, self.dice = field, dice

    def activations(self):
        for side in sorted(self.field.sides, key=lambda side: self.dice.uniform(side, "first")):
            units = self.field.units(side)
            worn = [unit for unit in units if self.field.tactics.needs_rally(unit)]
            yield Activation(units, move=1, fire=1, close=True, melee=True, rally=worn)


class Ranges(Numbers):
    metres: float


class Brawl:
    name = "club.brawl"
    schema = Ranges
    contact = 50
    forms_square = False

    def __init__(self, numbers, field, dice):
        self.numbers, self.field, self.dice = numbers, field, dice

    def fight(self, activation):
        for unit in activation.units:
            for target, metres, share in self.field.aims(unit, "small_arms", self.reach(unit)):
                hits = sum(self.dice.roll(unit.name, "volley", 2))
                cover = self.field.ground.cover(target.at, unit.at)
                self.field.note(unit.name, "club volley", f"{metres:.0f} m, cover {cover}")
                yield Fire(unit, target, "small_arms", share * activation.fire, hits)
                yield Loss(target, self.dice.whole(unit.name, "men", 4 * hits * share), "musketry")

    def melee(self, activation):
        for unit in activation.units:
            for enemy in self.field.in_contact(unit)[:1]:
                self.field.note(unit.name, "club melee", f"{aspect(unit, enemy)} {gap(unit, enemy)}")
                yield Melee([unit], [enemy], "attackers")
                yield Become(enemy, "shaken", "melee")
                yield Retreat(enemy, unit.at, 300)
                yield Halt(enemy, 1)
                yield Reform(unit, "line")
                yield FollowUp(unit, enemy.at, 100)
                if self.dice.chance(enemy.name, "general", 0.2):
                    yield LeaderHit(enemy.command, "melee")

    def morale(self):
        return ()

    def rally(self, units):
        return [Become(unit, "steady", "rallied") for unit in units]

    def end_turn(self, rallies):
        return ()

    def reach(self, unit):
        return self.numbers.metres

    def fighting_range(self, unit):
        return self.contact

    def should_close(self, unit, enemy):
        return True

    def needs_rally(self, unit):
        return unit.status == "shaken"


class Restless(Scripted):
    name = "club.restless"

    def decide(self, picture):
        goal = picture.objectives[0]
        task = Task("advance", Place(goal.at, goal.name), then=Task("hold"))
        for body in picture.subordinates:
            if body.hold == "free" and body.task is None:
                yield Decision(body.name, task, "restless", goal.seen)


class Idle:
    """It has the protocol, and no base class."""

    name = "club.idle"

    def __init__(self, numbers):
        pass

    def pass_down(self, picture, task):
        return [Decision(body.name, task) for body in picture.subordinates]

    def decide(self, picture):
        return ()
