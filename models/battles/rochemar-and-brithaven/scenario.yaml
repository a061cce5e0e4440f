# One flank of Wally Simon's solo game, from PW Review, December 1999. README.md says what is his.
format: 1
name: Rochemar and Brithaven
start: "06:00"
end: "08:00"
rules: as-diced.yaml            # `reaction-points`, with 30 points to a French box and 20 to a British one
places: {British right: [0, 0]}

sides:
  french: {doctrine: scripted}
  british: {doctrine: scripted}

forces:                         # a regiment of four stands is 2,400 men, and `column` is his two by two
  Rochemar: {side: french, arm: hq, at: [0, -2100], facing: 0}
  11th Regiment: &french {parent: Rochemar, arm: infantry, men: 2400, quality: good, formation: column, at: [-550, -1900]}
  112th Regiment: {<<: *french, at: [0, -1700]}
  17th Regiment: {<<: *french, at: [550, -1900]}
  Ronce's Battery: {parent: Rochemar, arm: foot_artillery, guns: 8, quality: good, at: [-280, -1600]}
  Brithaven: {side: british, arm: hq, at: [0, 400], facing: 180}
  1st Regiment: &british {parent: Brithaven, arm: infantry, men: 2400, quality: poor, formation: column, at: British right}
  2nd Regiment: {<<: *british, at: [-550, 0]}
  3rd Regiment: {<<: *british, at: [550, 0]}
  British Battery: {parent: Brithaven, arm: foot_artillery, guns: 8, quality: poor, at: [270, 0]}

orders:
  left: {to: 11th Regiment, do: advance, target: 2nd Regiment, formation: column}
  centre: {to: 112th Regiment, do: advance, target: British right, formation: column}
  right: {to: 17th Regiment, do: advance, target: 3rd Regiment, formation: column}
  cover: {to: Ronce's Battery, do: bombard, target: 1st Regiment}
  stand: {to: Brithaven, do: hold, formation: column}

objectives:
  British right: {held_by: british}

outcomes:
  Brithaven breaks: {breaks: british}

variants:
  single-rank:                  # the British fire with all four stands, and lose the plus in a melee
    orders.stand.formation: line
    forces.1st Regiment.formation: line
    forces.2nd Regiment.formation: line
    forces.3rd Regiment.formation: line
  equally-tough: {rules.combat.vulnerability.poor: [30, 30, 30]}
