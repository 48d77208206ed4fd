// The classes of the simulator's games. Each remote call carries a number of its own, so that
// calls.rs can match what runs with what was sent.

class Player extends Pawn;

reliable server function ReliableUp(int Number) {}
unreliable server function UnreliableUp(int Number) {}
reliable client function ReliableDown(int Number) {}
unreliable client function UnreliableDown(int Number) {}


class Gadget extends Actor;

struct Note
{
    var int Number;
    var string Words;
    var Gadget About;
};

var int ForAll, ForOwner, ForOthers, AtFirst, Beats;
var byte Slots[3];
var repnotify int Level;
var repnotify Note Memo;
var repnotify Gadget Friend;

// What ReplicatedEvent last saw on a client, and what a client's timer saw some time after it.
var int SeenLevel, SeenLevelLater;
var Note SeenMemo;
var Gadget SeenFriend;

// Set once, after the links have healed. They show who is still sent what.
var bool bProbedAll, bProbedOwner, bProbedOthers, bProbedAtFirst, bProbedNobody;

var int BeatsLeft;

replication
{
    if (bNetDirty) ForAll, Level, Memo, Friend, bProbedAll;
    if (Role == ROLE_Authority) Slots, Beats;
    if (bNetOwner) ForOwner, bProbedOwner;
    if (bNetDirty && !bNetOwner) ForOthers, bProbedOthers;
    if (bNetInitial) AtFirst, bProbedAtFirst;
}

reliable server function ReliableUp(int Number) { ForAll = Number; }
unreliable server function UnreliableUp(int Number) { ForOwner = Number; }
reliable client function ReliableDown(int Number) {}
unreliable client function UnreliableDown(int Number) {}
reliable multicast function ReliableToAll(int Number) {}
unreliable multicast function UnreliableToAll(int Number) {}

simulated event ReplicatedEvent(name Variable)
{
    if (Variable == 'Level')
    {
        SeenLevel = Level;
        SetTimer(0.3, false, 'LookAgain');
    }
    if (Variable == 'Memo') SeenMemo = Memo;
    if (Variable == 'Friend') SeenFriend = Friend;
}

simulated function LookAgain() { SeenLevelLater = Level; }

function Write(int Number, Gadget About)
{
    Memo.Number = Number;
    Memo.Words = "Note" @ Number;
    Memo.About = About;
    Slots[Number % 3] = Number;
}

function StartBeating(int Times)
{
    BeatsLeft = Times;
    SetTimer(0.1, true);
}

function Timer()
{
    Beats++;
    BeatsLeft--;
    if (BeatsLeft == 0) ClearTimer();
}

function LightFuse(float Seconds) { SetTimer(Seconds, false, 'Expire'); }
function Expire() { Destroy(); }

// Makes the Owner chain two longer.
function Breed(int Number, bool bSecret)
{
    local Gadget Child, Grandchild;
    Child = Spawn(class'Gadget', Self);
    Grandchild = Spawn(class'Gadget', Child);
    Grandchild.bOnlyRelevantToOwner = bSecret;
    Grandchild.AtFirst = Number;
    Child.Friend = Grandchild;
    Friend = Child;
}

// An actor that lives for less than a tick.
function Flash(int Number)
{
    Friend = Spawn(class'Gadget', Self);
    Friend.ReliableToAll(Number);
    Friend.Destroy();
}

function Trigger(Actor Other, Pawn EventInstigator)
{
    bProbedAll = true;
    bProbedOwner = true;
    bProbedOthers = true;
    bProbedAtFirst = true;
    bProbedNobody = true;
}

defaultproperties
{
    Tag="probe"
}


// A gadget that is relevant to everybody for all of its life.
class Beacon extends Gadget;

defaultproperties
{
    bAlwaysRelevant=true
}
