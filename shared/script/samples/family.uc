// Classes that change what they inherit: defaults, conditions, routes, names and overrides.
class Door extends Actor;

struct Hinge
{
    var int Turns[2];
    var class<Actor> Maker;
    structdefaultproperties { Turns(1)=4 }
};

var Hinge Hinges[2];
var int Width;

function Swing(optional int By = 2) { Width += By; }

function Measure(out Hinge Found, out int Count)
{
    local Hinge Spare[2];
    local Door Other;

    foreach AllActors(class'Door', Other)
        Count += Other.default.Width;
    Spare[1] = Hinges[0];
    Found = Spare[1];
}

class Gate extends Door;

replication
{
    reliable if (Role == ROLE_Authority) Width, Swing;
}

function Tick(float DeltaTime) { Super.Measure(Hinges[1], Width); }

defaultproperties
{
    Width=3
    Hinges(0)=(Maker=class'Keeper')
    bAlwaysRelevant=true
}

class Keeper extends Pawn;

var string Health;

function TakeDamage(int Amount, Actor By)
{
    Health = Mid(Caps(By.Name), Amount);
    Spawn(class'Gate', Self).Swing();
    Super.TakeDamage(Amount, By);
}

function ThrowWeapon(float Force) { TakeDamage(Force, Self); }
