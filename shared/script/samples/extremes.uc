// Every type at the edge of its range, sent as a variable and as an argument.
class Extremes extends Pawn;

const SLOTS = 3;
enum EMood { MOOD_Calm, MOOD_Cross, MOOD_Wild };
struct Parcel { var EMood Mood; var float Weights[2]; var Actor To; };

var byte Wrapped;
var int Lowest;
var float Huge, Negative;
var string Long;
var vector Far;
var EMood Mood;
var class<Weapon> Kind, NoKind;
var Parcel Parcels[SLOTS];
var Actor Made;
var int Arrivals;

replication
{
    if (bNetDirty)
        Wrapped, Lowest, Huge, Negative, Long, Far, Mood, Kind, NoKind, Parcels, Made;
}

simulated function Stretch()
{
    local int i;

    Wrapped = -1;
    Lowest = MaxInt + 1;
    Huge = 1e30;
    Huge *= Huge;
    Negative = -0.5 + Sqrt(-1) + 1.0 / 0;
    for (i = 0; i < 9; i++)
        Long $= Long $ "é";
    Far = vect(1, -1, 5) * Huge;
    Mood = EMood(77);
    Kind = class'Rocket';
    Parcels[2].Weights[1] = -Huge;
    Parcels[2].To = Self;
    Made = Spawn(class'Crate', Self,, Far);
    NetPriority = -Huge;
    Aim = Huge;
    Deaths = -1;
    ClientMessage(Long $ Long);
    if (Role < ROLE_Authority)
        ServerTake(Wrapped, Lowest, Huge, Long, Far, Mood, NoKind, Parcels[2], Made);
    else
        TakeEverywhere(Parcels[2]);
}

reliable server function ServerTake(byte B, int I, float F, string S, vector V, EMood M,
    class<Weapon> C, Parcel P, Actor A)
{
    Arrivals++;
    Stretch();
}

reliable multicast function TakeEverywhere(Parcel P)
{
    switch (P.Mood)
    {
    case MOOD_Calm:
        Arrivals += P.To == Self ? 10 : 0;
        break;
    default:
        SetTimer(0.1, true, NameOf(Stretch));
    }
}
