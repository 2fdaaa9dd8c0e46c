; A reconstruction, written for Octant. It
; is conjecture: the article gives the
; address, the arguments and the method, and
; none of the code.
;
;   USR(28672, X, Y, RADIUS, PEN)
;   PEN: 0 clears, 1 sets, 2 inverts
;
; It draws the potential method's circle in
; GRAPHICS 8. Nothing is clipped, so a
; circle that leaves the screen writes over
; other memory.

SAVMSC  = $58           ; the operating system's pointer to the screen
BYTE    = $CB           ; a pointer that BASIC leaves free

        *= $7000

        PLA             ; the count of arguments
        PLA             ; each argument comes high byte first
        STA CX+1
        PLA
        STA CX
        PLA
        STA CY+1
        PLA
        STA CY
        PLA             ; only the low bytes of the radius and the pen count
        PLA
        STA WIDE
        PLA
        PLA
        STA PEN
        LDA #0
        STA HIGH
        STA MISS
        STA MISS+1

; Each pass draws one point of the first
; octant and its mirror images. On the
; diagonal two octants share their points:
; inverting those twice would leave holes.
PASS    LDA WIDE
        LDX HIGH
        JSR FOUR
        LDA HIGH
        CMP WIDE
        BEQ RISE
        LDX WIDE
        JSR FOUR

; Straight up, the potential grows by
; 2*HIGH+1.
        SEC
        LDA HIGH
        JSR GROW
        CLC
        LDA HIGH
        JSR GROW

; Slanting inwards takes 2*WIDE-1 from it.
; That misses by less just when the
; potential is WIDE or more.
        SEC
        LDA MISS
        SBC WIDE
        TAX
        LDA MISS+1
        SBC #0
        BMI RISE
        TAY
        DEC WIDE
        SEC
        TXA
        SBC WIDE
        STA MISS
        TYA
        SBC #0
        STA MISS+1
RISE    INC HIGH
        LDA WIDE
        CMP HIGH
        BCS PASS
        RTS

; Adds A and the carry to the potential.
GROW    ADC MISS
        STA MISS
        BCC GROWN
        INC MISS+1
GROWN   RTS

; Draws the points A columns to each side of
; the centre and X rows above and below it.
; An offset of 0 has only one side.
FOUR    STA ACROSS
        STX DOWN
        CLC
        LDA CY
        ADC DOWN
        TAX
        LDA CY+1
        ADC #0
        JSR TWO
        LDA DOWN
        BEQ DRAWN
        SEC
        LDA CY
        SBC DOWN
        TAX
        LDA CY+1
        SBC #0

; Draws the two points of the row in A (high
; byte) and X. A row is 40 bytes: times 4,
; plus itself, times 8.
TWO     STX ROW
        STA ROW+1
        STA BYTE+1
        TXA
        ASL A
        ROL BYTE+1
        ASL A
        ROL BYTE+1
        CLC
        ADC ROW
        STA ROW
        LDA BYTE+1
        ADC ROW+1
        ASL ROW
        ROL A
        ASL ROW
        ROL A
        ASL ROW
        ROL A
        TAX
        CLC
        LDA ROW
        ADC SAVMSC
        STA BYTE
        TXA
        ADC SAVMSC+1
        STA BYTE+1

        CLC
        LDA CX
        ADC ACROSS
        TAX
        LDA CX+1
        ADC #0
        JSR POINT
        LDA ACROSS
        BEQ DRAWN
        SEC
        LDA CX
        SBC ACROSS
        TAX
        LDA CX+1
        SBC #0

; Draws the point of this row in the column
; in A (high byte) and X. A byte holds eight
; pixels, the leftmost in its highest bit.
POINT   LSR A
        TXA
        ROR A
        LSR A
        LSR A
        TAY
        TXA
        AND #7
        TAX
        LDA BITS,X
        LDX PEN
        BEQ CLEAR
        DEX
        BNE INVERT
        ORA (BYTE),Y
        STA (BYTE),Y
DRAWN   RTS
INVERT  EOR (BYTE),Y
        STA (BYTE),Y
        RTS
CLEAR   EOR #$FF
        AND (BYTE),Y
        STA (BYTE),Y
        RTS

BITS    .BYTE $80,$40,$20,$10,$08,$04,$02,$01

CX      .WORD 0
CY      .WORD 0
PEN     .BYTE 0
WIDE    .BYTE 0         ; starts as the radius
HIGH    .BYTE 0
MISS    .WORD 0         ; the potential: WIDE^2+HIGH^2-RADIUS^2
ACROSS  .BYTE 0
DOWN    .BYTE 0
ROW     .WORD 0
